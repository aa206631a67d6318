// "left" and "right" are in a deadlock on two monitors. "waiter" is in Monitor.Wait, and "sleeper"
// sleeps. From .NET 9 on, "queued" waits for a Lock that "holder" has.
using System.Threading;

namespace Workloads;

static class Locks
{
    class Account;

    class Ledger;

    class Mailbox;

    public static void Start(string[] args)
    {
        object account = new Account(), ledger = new Ledger(), mailbox = new Mailbox();
        int holders = 0;
        Thread left = Program.Run("left", () => Transfer(account, ledger, ref holders));
        Thread right = Program.Run("right", () => Transfer(ledger, account, ref holders));
        while (Volatile.Read(ref holders) < 2) Thread.Sleep(1);
        Program.AwaitBlocked(left);
        Program.AwaitBlocked(right);
        Program.AwaitBlocked(Program.Run("waiter", () => { lock (mailbox) Monitor.Wait(mailbox); }));
        Program.AwaitBlocked(Program.Run("sleeper", () => Thread.Sleep(Timeout.Infinite)));
#if !NET8
        var gate = new Lock();
        Program.AwaitBlocked(Program.Run("holder", () => { lock (gate) Thread.Sleep(Timeout.Infinite); }));
        Program.AwaitBlocked(Program.Run("queued", () => { lock (gate) holders++; }));
#endif
        // A thread counts as blocked from its first yield, shortly before it starts to wait.
        Thread.Sleep(200);
    }

    static void Transfer(object from, object to, ref int holders)
    {
        lock (from)
        {
            Interlocked.Increment(ref holders);
            while (Volatile.Read(ref holders) < 2) { }
            lock (to) holders++;
        }
    }
}
