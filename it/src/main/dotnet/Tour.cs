// The thread "tour" calls Round for ever, which goes through every kind of frame and call.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Workloads;

static unsafe class Tour
{
    const MethodImplOptions Whole = MethodImplOptions.NoInlining;
    static readonly IShape[] Shapes = { new Square(), new Circle() };
    static readonly Func<int, int> Static = Leaf;
    static readonly List<string> Kept = new() { "" };
    static int sink;

    interface IShape
    {
        int Sides();

        T Same<T>(T value);
    }

    class Square : IShape
    {
        public int Sides() => 4;

        public T Same<T>(T value) => value;
    }

    class Circle : IShape
    {
        public int Sides() => 0;

        public T Same<T>(T value) => value;
    }

    struct Large
    {
        public fixed byte Bytes[12_000];
    }

    public static void Start(string[] args)
    {
        Program.Run("tour", Travel);
        Thread.Sleep(300);
    }

    static void Travel()
    {
        while (true) Round();
    }

    [MethodImpl(Whole)]
    static void Round()
    {
        sink = Leaf(1) + Recursive(3) + TailCall(2) + LargeFrame() + Growing(Leaf(9)) + WithFinally();
        foreach (IShape shape in Shapes) sink += shape.Sides() + shape.Same("text").Length + ByCase(shape.Sides());
        sink += Static(5) + int.Parse("12") + Native();
        Kept[0] = Kept[0].Trim();
    }

    [MethodImpl(Whole)]
    static int Leaf(int value) => value + 1;

    [MethodImpl(Whole)]
    static int Recursive(int levels) => levels == 0 ? Leaf(0) : Recursive(levels - 1) * levels + Leaf(levels);

    [MethodImpl(Whole)]
    static int TailCall(int value) => Leaf(Leaf(value) + value);

    [MethodImpl(Whole), SkipLocalsInit]
    static int LargeFrame()
    {
        Large large;
        large.Bytes[sink & 1] = 1;
        return Leaf(large.Bytes[1]);
    }

    [MethodImpl(Whole)]
    static int Growing(int count)
    {
        int* numbers = stackalloc int[count];
        return Leaf(numbers[1]) + numbers[2];
    }

    [MethodImpl(Whole)]
    static int WithFinally()
    {
        try
        {
            return Leaf(sink);
        }
        finally
        {
            for (int i = 0; i < 2; i++) sink = Leaf(i);
        }
    }

    [MethodImpl(Whole)]
    static int ByCase(int value)
    {
        switch (value)
        {
            case 0: return Leaf(3) + 1;
            case 1: return Recursive(1) + 2;
            case 2: return Leaf(sink) + 3;
            case 3: return TailCall(sink) + 4;
            case 4: return Leaf(8) + 5;
            default: return 0;
        }
    }

    [DllImport("libc")]
    static extern void qsort(int* items, nint count, nint size, delegate* unmanaged<int*, int*, int> compare);

    [UnmanagedCallersOnly]
    static int Compare(int* one, int* other) => Leaf(*one) - Leaf(*other);

    [MethodImpl(Whole)]
    static int Native()
    {
        long pair = 1;
        qsort((int*)&pair, 2, sizeof(int), &Compare);
        return (int)pair;
    }
}
