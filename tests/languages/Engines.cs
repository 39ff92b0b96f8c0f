// Stand-ins for the little of Unity and Godot that the examples in the manual use.

namespace UnityEngine
{
    public class MonoBehaviour { public Transform transform; }
    public class Transform { public void Translate(float x, float y, float z) { } }
    public class TrailRenderer { public bool emitting; }
    public class Event { }
    public class Animation { }
    public static class Time { public static float deltaTime; }

    public static class Input
    {
        public static float GetAxis(string name) => 0;
        public static bool GetButtonDown(string name) => false;
    }
}

namespace Godot
{
    public struct Vector2 { public float X; }
    public class Animation { }
    public class AnimationPlayer { public void Play(string name) { } }
    public static class Mathf { public static float Abs(float value) => value; }
    public static class Input { public static bool IsActionJustPressed(string name) => false; }

    public class CharacterBody2D
    {
        public Vector2 Velocity;
        public bool IsOnFloor() => true;
        public T GetNode<T>(string path) => default;
        public virtual void _PhysicsProcess(double delta) { }
    }
}
