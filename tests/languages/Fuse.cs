// What random machines do not show of C#. Each check throws if it fails.

using System;
using System.IO;
using FuseFsm;
using Newtonsoft.Json;

void Check<T>(T found, T expected, [System.Runtime.CompilerServices.CallerLineNumber] int line = 0)
{
    if (!found.Equals(expected)) throw new Exception($"line {line}: {found} is not {expected}");
}

// Unity's fixed step is a hair under a tick.
const float UnityStep = 2822399f / 141120000f;
Machine advanced = Machine.Start(), ticked = Machine.Start();
for (int step = 1; step <= 1000; step++)
{
    Check(advanced.Advance(UnityStep), 1);
    ticked.Tick(Machine.TickSeconds);
    Check((advanced.Is(State.Burnt), ticked.Is(State.Burnt)), (step >= 10, step >= 10));
}

Check(advanced.Advance(0.05), 2);
foreach (double nonsense in new[] { double.NaN, -1, double.NegativeInfinity })
{
    Check((advanced.Advance(nonsense), advanced.Leftover), (0, 0.01));
}
Check(Machine.FromSave(advanced.ToSave()).Leftover, 0);
Check((advanced.Advance(double.PositiveInfinity), advanced.Leftover), (8, 0));

var script = new StringWriter();
var recorder = new Recorder(script);
Check((recorder.Advance(0.01), recorder.Advance(0.03)), (0, 2));
Check(script.ToString(), "# A recording of fuse\nexpect state lit\ntick\ntick\n");

bool isRefused = false;
try { default(Machine).Tick(0.1); } catch (InvalidOperationException) { isRefused = true; }
Check(isRefused, true);

// Json.NET takes these for dates wherever it is not told that they are text.
foreach (string note in new[] { "2024-01-02T03:04:05Z", "2024-01-02T03:04:05.120+02:00", "/Date(0)/" })
{
    ticked.Travel(Target.ForNoted(note, page: 7));
    string json = JsonConvert.SerializeObject(ticked.ToSave());
    foreach (ObjectCreationHandling handling in Enum.GetValues<ObjectCreationHandling>())
    {
        var settings = new JsonSerializerSettings { ObjectCreationHandling = handling };
        Machine loaded = Machine.FromSave(JsonConvert.DeserializeObject<Save>(json, settings));
        Check((loaded.Data.Note, loaded.Data.Page), (note, 7));
    }
}
