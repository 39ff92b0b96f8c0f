using System;
using System.Linq;
using System.Runtime.CompilerServices;
using FighterFsm;

/// <summary>`fighter.fsm.yaml`, written two ways and sent the same events.</summary>
static class Events
{
    /// <summary>Too many for a branch predictor to learn.</summary>
    public const int Count = 200_000;

    public readonly record struct Input(Event Event, bool Grounded, int Stamina);

    interface IFighter
    {
        State Step(Input input);
    }

    struct Generated : IFighter
    {
        public Machine Machine;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public State Step(Input input)
        {
            Machine.SetGrounded(input.Grounded);
            Machine.SetStamina(input.Stamina);
            Machine.Send(input.Event);
            return Machine.State;
        }
    }

    /// <summary>The least that does the job: no timer, no stored parameters and no hooks.</summary>
    struct ByHand : IFighter
    {
        State state;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public State Step(Input input) => state = (state, input.Event) switch
        {
            (State.Idle, Event.Move) => State.Run,
            (State.Idle or State.Run, Event.Jump) when input.Grounded => State.Jump,
            (State.Idle, Event.Attack) when input.Stamina >= 20 => State.Attack,
            (State.Idle or State.Run or State.Attack, Event.Hit) => State.Hurt,
            (State.Run or State.Attack or State.Hurt, Event.Stop) => State.Idle,
            (State.Jump, Event.Stop) => State.Fall,
            (State.Fall, Event.Land) when input.Grounded => State.Idle,
            _ => state,
        };
    }

    public static Input[] Random()
    {
        var random = new Random(1);
        Input Next(int _) => new((Event)random.Next(6), random.Next(2) == 0, random.Next(40));
        return Enumerable.Range(0, Count).Select(Next).ToArray();
    }

    /// <summary>A tour of every state, with one event dropped, over and over.</summary>
    public static Input[] Predictable()
    {
        Event[] tour =
        {
            Event.Move, Event.Jump, Event.Attack, Event.Stop, Event.Land,
            Event.Attack, Event.Hit, Event.Stop, Event.Move, Event.Stop,
        };
        return Enumerable.Range(0, Count).Select(at => new Input(tour[at % tour.Length], true, 30)).ToArray();
    }

    public static (string, Func<ulong>)[] Contenders(Input[] inputs)
    {
        var (byHand, generated) = (new ByHand(), new Generated { Machine = Machine.Start() });
        return new (string, Func<ulong>)[]
        {
            ("hand-written", () => Drive(ref byHand, inputs)),
            ("`fsm gen`", () => Drive(ref generated, inputs)),
        };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static ulong Drive<F>(ref F fighter, Input[] inputs) where F : IFighter
    {
        ulong trace = 0;
        foreach (Input input in inputs)
        {
            trace = Program.Digest(trace, (byte)fighter.Step(input));
        }
        return trace;
    }
}
