// An assembly of its own, with its PDB embedded, which workloads load from bytes and unload.
using System;
using System.Runtime.CompilerServices;

namespace Plugins;

public static class Plugin
{
    static int calls;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Call(Action action)
    {
        action();
        calls++;
    }
}
