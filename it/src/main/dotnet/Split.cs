// One thread spends 60% of its time under Sixty, 30% under Thirty and 10% under Ten. All of it is
// in a leaf that has no frame, where a walk by frame pointers would lose the caller.
// Usage: Split [DEPTH], where DEPTH is the number of frames to add below.
using System.Runtime.CompilerServices;
using System.Threading;

namespace Workloads;

static class Split
{
    static long sink;

    public static void Start(string[] args)
    {
        int depth = args.Length > 0 ? int.Parse(args[0]) : 0;
        Program.Run("a thread with a long name", () => Descend(depth));
        Thread.Sleep(700);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Descend(int frames)
    {
        if (frames > 0) return Descend(frames - 1) + 1;
        while (true) sink += Sixty() + Thirty() + Ten();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Sixty() => Spin(60_000) + 1;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Thirty() => Spin(30_000) + 1;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Ten() => Spin(10_000) + 1;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Spin(int turns)
    {
        long value = turns;
        for (int i = 0; i < turns; i++) value = value * 6364136223846793005 + (value >> 7);
        return value;
    }
}
