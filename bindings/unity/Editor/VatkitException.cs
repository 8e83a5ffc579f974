using System;

namespace Vatkit.Editor
{
    /// <summary>A failure that the user can act on. The cause starts with the file's name if there is one.</summary>
    public sealed class VatkitException : Exception
    {
        public VatkitException(string cause, string remedy) : base(remedy.Length == 0 ? cause : $"{cause}; {remedy}")
        {
        }

        /// <summary>Whether a failure lies with the user's files, so that its message is enough.</summary>
        internal static bool IsExpected(Exception error) =>
            error is VatkitException || error is System.IO.IOException || error is UnauthorizedAccessException;
    }
}
