// "caller" makes calls with no loop, so the runtime has to hijack it for each of the collections
// that "collector" asks for. "thrower" throws and catches, by turns in software and by a fault.
using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Workloads;

static class Interrupted
{
    const MethodImplOptions Optimized = MethodImplOptions.NoInlining | MethodImplOptions.AggressiveOptimization;
    static long sink;

    public static void Start(string[] args)
    {
        if (args[0] == "collections")
        {
            Program.Run("caller", () => { while (true) sink += Tree(12); });
            Program.Run("collector", () => { while (true) { GC.Collect(0); Thread.Sleep(1); } });
        }
        else
        {
            Program.Run("thrower", Catch);
        }
        Thread.Sleep(300);
    }

    [MethodImpl(Optimized)]
    static long Tree(int levels) => levels == 0 ? 1 : Tree(levels - 1) + Tree(levels - 1) + 1;

    static void Catch()
    {
        for (int turn = 0; ; turn++)
        {
            try
            {
                sink += Fail(turn % 2 == 0 ? null : "");
            }
            catch (Exception e) when (e is NullReferenceException or ArgumentException)
            {
                sink++;
            }
        }
    }

    [MethodImpl(Optimized)]
    static int Fail(string text) => text.Length == 0 ? throw new ArgumentException() : 1;
}
