using System;
using System.Linq;
using System.Runtime.CompilerServices;
using HeroFsm;

/// <summary>A crowd of `fixtures/hero.fsm.yaml` machines, each ticked on every frame.</summary>
static class Heroes
{
    const int Count = 100_000;
    const int Frames = 16;
    public const int Steps = Count * Frames;

    readonly record struct Input(float Speed, bool Grounded, bool Jumps);

    interface IHero
    {
        State Frame(Input input, ulong nanos);
    }

    struct Generated : IHero
    {
        public Machine Machine;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public State Frame(Input input, ulong nanos)
        {
            Machine.SetSpeed(input.Speed);
            Machine.SetGrounded(input.Grounded);
            if (input.Jumps)
            {
                Machine.SetJump();
            }
            Machine.TickNanos(nanos);
            return Machine.State;
        }
    }

    /// <summary>It keeps exact time too, but lets it overflow, and does not look for NaN.</summary>
    struct ByHand : IHero
    {
        ulong time;
        float speed;
        State state;
        bool grounded;
        bool wantsJump;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public State Frame(Input input, ulong nanos)
        {
            speed = input.Speed;
            grounded = input.Grounded;
            if (input.Jumps)
            {
                wantsJump = true;
            }
            time += nanos;
            switch (state)
            {
                case State.Idle when speed > 10:
                    state = State.Run;
                    break;
                case State.Run when speed <= 10:
                case State.Jump when grounded && time >= 100_000_000:
                    state = State.Idle;
                    break;
                case State.Idle or State.Run when wantsJump:
                    wantsJump = false;
                    state = State.Jump;
                    break;
                default:
                    return state;
            }
            time = 0;
            return state;
        }
    }

    public static (string, Func<ulong>)[] Contenders()
    {
        Input[][] frames = Inputs();
        var byHand = new ByHand[Count];
        Generated[] generated = Enumerable.Repeat(new Generated { Machine = Machine.Start() }, Count).ToArray();
        ulong nanos = Nanos.Of(1.0 / 60);
        return new (string, Func<ulong>)[]
        {
            ("hand-written", () => Play(byHand, frames, nanos)),
            ("`fsm gen`", () => Play(generated, frames, nanos)),
        };
    }

    /// <summary>By frame and then by hero. As in play, an input mostly stays as it was.</summary>
    static Input[][] Inputs()
    {
        var random = new Random(2);
        Input[] now = Enumerable.Range(0, Count).Select(_ => new Input(random.NextSingle() * 20, true, false)).ToArray();
        Input Next(Input last)
        {
            float speed = random.Next(20) == 0 ? random.NextSingle() * 20 : last.Speed;
            bool jumps = random.Next(50) == 0;
            return new Input(speed, !jumps && (last.Grounded || random.Next(8) == 0), jumps);
        }
        return Enumerable.Range(0, Frames).Select(_ => now = now.Select(Next).ToArray()).ToArray();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static ulong Play<H>(H[] crowd, Input[][] frames, ulong nanos) where H : IHero
    {
        ulong trace = 0;
        foreach (Input[] inputs in frames)
        {
            for (int place = 0; place < crowd.Length; place++)
            {
                trace = Program.Digest(trace, (byte)crowd[place].Frame(inputs[place], nanos));
            }
        }
        return trace;
    }
}
