using System;
using System.Linq;
using System.Runtime.InteropServices;

/// <summary>Times generated code against hand-written code, and prints a table.</summary>
static class Program
{
    /// <summary>The contenders take turns, and each one's best round counts.</summary>
    const int Rounds = 100;

    static void Main()
    {
        Console.WriteLine("| Job | Code | ns a step | Ratio |");
        Console.WriteLine("|---|---|--:|--:|");
        Contest("Random events", Events.Count, Events.Contenders(Events.Random()));
        Contest("Predictable events", Events.Count, Events.Contenders(Events.Predictable()));
        Contest("100,000 heroes", Heroes.Steps, Heroes.Contenders());
    }

    /// <summary>A round returns a digest of the states that it went through.</summary>
    static void Contest(string job, int steps, (string Name, Func<ulong> Round)[] contenders)
    {
        double[] best = contenders.Select(_ => double.PositiveInfinity).ToArray();
        for (int round = 0; round < Rounds; round++)
        {
            ulong? expected = null;
            for (int place = 0; place < contenders.Length; place++)
            {
                long bytes = GC.GetAllocatedBytesForCurrentThread();
                long start = ThreadNanos();
                ulong trace = contenders[place].Round();
                best[place] = Math.Min(best[place], ThreadNanos() - start);
                bool allocates = round > 0 && GC.GetAllocatedBytesForCurrentThread() != bytes;
                if (trace != (expected ??= trace) || allocates)
                {
                    throw new Exception($"{contenders[place].Name} differs, or allocates");
                }
            }
        }
        for (int place = 0; place < contenders.Length; place++)
        {
            Console.WriteLine(FormattableString.Invariant(
                $"| {job} | {contenders[place].Name} | {best[place] / steps:F2} | {best[place] / best[0]:F2} |"));
        }
    }

    /// <summary>The CPU time of this thread, which other programs disturb less than the clock.</summary>
    static long ThreadNanos()
    {
        const int ThreadCpuClock = 3;
        clock_gettime(ThreadCpuClock, out Timespec now);
        return now.Seconds * 1_000_000_000 + now.Nanos;
    }

    readonly record struct Timespec(long Seconds, long Nanos);

    [DllImport("libc")]
    static extern int clock_gettime(int clock, out Timespec time);

    public static ulong Digest(ulong trace, byte state) => (trace << 5 | trace >> 59) + state;
}
