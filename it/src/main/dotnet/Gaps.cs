// The counterpart of Gaps.java. For each line of input, a number of milliseconds, it spins that
// long, and prints the nanoseconds that it spent on a CPU and those that were taken from it.
// Usage: Gaps DEPTH
using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Workloads;

static class Gaps
{
    const long ShortestGap = 500;
    const long LongestGap = 500_000;
    static long onCpu, taken;

    public static void Start(string[] args)
    {
        int depth = int.Parse(args[0]);
        for (int i = 0; i < 20_000; i++) Descend(depth, 20_000);
        Console.WriteLine("ready");
        while (Console.ReadLine() is string millis)
        {
            Descend(depth, long.Parse(millis) * 1_000_000);
            Console.WriteLine($"{onCpu} {taken}");
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Descend(int frames, long nanos) => (frames > 1 ? Descend(frames - 1, nanos) : Spin(nanos)) ^ frames;

    // On Linux, a tick of the Stopwatch is a nanosecond.
    static int Spin(long nanos)
    {
        onCpu = taken = 0;
        long start = Stopwatch.GetTimestamp();
        for (long before = start, now = start; now - start < nanos; before = now)
        {
            now = Stopwatch.GetTimestamp();
            long step = now - before;
            if (step < LongestGap)
            {
                onCpu += step;
                taken += step > ShortestGap ? step : 0;
            }
        }
        return 0;
    }
}
