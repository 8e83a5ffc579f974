// The part of the NUnit that Unity ships which the EditMode tests use.
using System;

namespace NUnit.Framework
{
    public sealed class TestAttribute : Attribute { }
    public sealed class SetUpAttribute : Attribute { }
    public sealed class TearDownAttribute : Attribute { }

    public static class Assert
    {
        public static void IsTrue(bool condition, string message) { if (!condition) throw new Exception("not so: " + message); }
        public static void AreEqual(object expected, object actual) => IsTrue(Equals(expected, actual), $"{actual} is {expected}");
        public static void AreEqual(double expected, double actual, double delta) =>
            IsTrue(Math.Abs(expected - actual) <= delta, $"{actual} is about {expected}");
    }
}
