// Stand-ins for the little of Unity and Godot that the examples in the manual use.

namespace UnityEngine
{
    public class MonoBehaviour { }
    public struct ContactFilter2D { }
    public struct Vector2 { public Vector2(float x, float y) { } }
    public class Event { }
    public class Animation { }
    public static class Time { public static float fixedDeltaTime; }

    public class Rigidbody2D
    {
        public Vector2 linearVelocity;
        public float linearVelocityX, linearVelocityY;
        public bool IsTouching(ContactFilter2D filter) => true;
    }
}

namespace UnityEngine.InputSystem
{
    public class InputAction
    {
        public struct CallbackContext { }
        public event System.Action<CallbackContext> performed { add { } remove { } }
        public void Enable() { }
        public void Disable() { }
        public T ReadValue<T>() where T : struct => default;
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
