using System;
using UnityEditor;
using UnityEngine;

namespace Vatkit.Editor
{
    internal sealed class ProgressBar : IDisposable
    {
        readonly string title;

        public ProgressBar(string title) => this.title = title;

        /// <summary>Returns whether the user has cancelled.</summary>
        public bool Cancelled(string stage, float fraction) =>
            !Application.isBatchMode && EditorUtility.DisplayCancelableProgressBar(title, stage, fraction);

        public void Dispose() => EditorUtility.ClearProgressBar();
    }
}
