// Code that is freed, and whose memory is used again. "emitter" makes one dynamic method after
// another: ForEven is only ever called by Even, and ForOdd by Odd. "loader" loads and unloads
// Plugin.dll.
using System;
using System.IO;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using System.Threading;

namespace Workloads;

public static class Churn
{
    static long sink;

    public static void Start(string[] args)
    {
        Program.Run("emitter", Emit);
        Program.Run("loader", Load);
        Thread.Sleep(300);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Spin()
    {
        for (int i = 0; i < 1_000_000; i++) sink += i;
    }

    static void Emit()
    {
        var random = new Random(1);
        while (true)
        {
            sink += random.Next(2) == 0 ? Even() : Odd();
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Even() => Made("ForEven")() + 1;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Odd() => Made("ForOdd")() + 1;

    static Func<int> Made(string name)
    {
        var method = new DynamicMethod(name, typeof(int), null);
        ILGenerator code = method.GetILGenerator();
        code.Emit(OpCodes.Call, typeof(Churn).GetMethod(nameof(Spin)));
        code.Emit(OpCodes.Ldc_I4_0);
        code.Emit(OpCodes.Ret);
        return method.CreateDelegate<Func<int>>();
    }

    static void Load()
    {
        while (true)
        {
            var context = new AssemblyLoadContext(null, isCollectible: true);
            context.LoadFromAssemblyPath(Path.Combine(AppContext.BaseDirectory, "Plugin.dll"))
                .GetType("Plugins.Plugin").GetMethod("Call").CreateDelegate<Action<Action>>()(Spin);
            context.Unload();
            Thread.Sleep(1);
        }
    }
}
