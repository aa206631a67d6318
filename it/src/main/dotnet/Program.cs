// The .NET workloads. Usage: dotnet Workloads.dll NAME [ARGUMENT...]
// Each prints "ready" once it has warmed up, and exits when its input ends.
using System;
using System.Threading;

namespace Workloads;

static class Program
{
    static void Main(string[] args)
    {
        string[] rest = args[1..];
        Type.GetType("Workloads." + args[0], true).GetMethod("Start").Invoke(null, new object[] { rest });
        Console.WriteLine("ready");
        Console.In.ReadToEnd();
    }

    public static Thread Run(string name, ThreadStart body)
    {
        var thread = new Thread(body) { Name = name, IsBackground = true };
        thread.Start();
        return thread;
    }

    public static void AwaitBlocked(Thread thread)
    {
        while ((thread.ThreadState & ThreadState.WaitSleepJoin) == 0) Thread.Sleep(1);
    }
}
