// Threads that stop for good at known points. Each first prints the stack that the runtime itself
// gives there, innermost frame first, as "point THREAD TYPE METHOD LINE" for each frame.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;

namespace Workloads;

public static unsafe class Points
{
    const MethodImplOptions Whole = MethodImplOptions.NoInlining;
    static readonly SemaphoreSlim Arrived = new(0);
    static int sink;

    public static void Start(string[] args)
    {
        Reach("nested", () => new Outer<int, string>.Inner<byte>().Visit(1.5, new List<int>(), ref sink));
        Reach("async", () => Asynchronous.Fetch(7).Wait());
        Reach("iterator", () => sink = Numbers().Sum());
        Reach("local", WithLocalFunction);
        Reach("finally", InFinally);
        Reach("catch", InCatch);
        Reach("fault", AfterFault);
        Reach("replaced", () => Loop(int.MaxValue));
        Reach("callback", Sort);
        Reach("dynamic", Emitted());
        Reach("bytes", FromBytes());
        Reach("built", Built());
    }

    static void Reach(string name, Action body)
    {
        Thread thread = Program.Run(name, body.Invoke);
        Arrived.Wait();
        Program.AwaitBlocked(thread);
    }

    [MethodImpl(Whole)]
    public static void Stay()
    {
        foreach (StackFrame frame in new StackTrace(1, true).GetFrames())
        {
            MethodBase method = frame.GetMethod();
            Console.WriteLine($"point {Thread.CurrentThread.Name} {method.DeclaringType?.FullName ?? "-"} {method.Name} {frame.GetFileLineNumber()}");
        }
        Arrived.Release();
        Thread.Sleep(Timeout.Infinite);
    }

    class Outer<TKey, TValue>
    {
        public class Inner<TItem>
        {
            [MethodImpl(Whole)]
            public void Visit<T>(T value, List<TKey> keys, ref int count)
            {
                Stay();
                count++;
            }
        }
    }

    static IEnumerable<int> Numbers()
    {
        yield return 1;
        Stay();
    }

    static void WithLocalFunction()
    {
        Helper();
        sink++;

        [MethodImpl(Whole)]
        static void Helper()
        {
            Stay();
            sink++;
        }
    }

    [MethodImpl(Whole)]
    static void InFinally()
    {
        try
        {
            sink = sink.ToString().Length;
        }
        finally
        {
            // A loop keeps the compiler from copying this block into the method's body.
            for (int i = 0; i < 2; i++) Stay();
        }
    }

    [MethodImpl(Whole)]
    static void InCatch()
    {
        try
        {
            Fail();
        }
        catch (InvalidOperationException)
        {
            Stay();
        }
    }

    [MethodImpl(Whole)]
    static void Fail() => throw new InvalidOperationException();

    [MethodImpl(Whole)]
    static void AfterFault()
    {
        try
        {
            sink = Dereference(null);
        }
        catch (NullReferenceException)
        {
            Stay();
        }
    }

    [MethodImpl(Whole | MethodImplOptions.AggressiveOptimization)]
    static int Dereference(string text) => text.Length;

    [MethodImpl(Whole)]
    static void Loop(int turns)
    {
        for (int i = 0; i < turns; i++)
        {
            if (i == 1_000_000) Stay();
        }
    }

    [DllImport("libc")]
    static extern void qsort(int* items, nint count, nint size, delegate* unmanaged<int*, int*, int> compare);

    [UnmanagedCallersOnly]
    static int Compare(int* one, int* other)
    {
        Stay();
        return 0;
    }

    [MethodImpl(Whole)]
    static void Sort()
    {
        int* items = stackalloc int[2 + sink % 2];
        qsort(items, 2, sizeof(int), &Compare);
    }

    static Action Emitted()
    {
        var method = new DynamicMethod("MadeAtRunTime", null, null);
        EmitStay(method.GetILGenerator());
        return method.CreateDelegate<Action>();
    }

    static Action Built()
    {
        TypeBuilder type = AssemblyBuilder.DefineDynamicAssembly(new AssemblyName("Proxies"), AssemblyBuilderAccess.Run)
            .DefineDynamicModule("Proxies").DefineType("Proxies.Proxy", TypeAttributes.Public);
        EmitStay(type.DefineMethod("Forward", MethodAttributes.Public | MethodAttributes.Static).GetILGenerator());
        return type.CreateType().GetMethod("Forward").CreateDelegate<Action>();
    }

    static void EmitStay(ILGenerator code)
    {
        code.Emit(OpCodes.Call, typeof(Points).GetMethod(nameof(Stay)));
        code.Emit(OpCodes.Ldc_I4_0);
        code.Emit(OpCodes.Call, typeof(Thread).GetMethod(nameof(Thread.SpinWait)));
        code.Emit(OpCodes.Ret);
    }

    static Action FromBytes()
    {
        byte[] bytes = File.ReadAllBytes(Path.Combine(AppContext.BaseDirectory, "Plugin.dll"));
        var call = Assembly.Load(bytes).GetType("Plugins.Plugin").GetMethod("Call").CreateDelegate<Action<Action>>();
        return () => call(Stay);
    }
}

static class Asynchronous
{
    public static async Task<int> Fetch(int id)
    {
        await Task.CompletedTask;
        Points.Stay();
        return id;
    }
}
