using System;
using UnityEditor;
using UnityEngine;
using Vatkit.Editor.Native;

namespace Vatkit.Editor
{
    /// <summary>Imports a recipe again when its caches change, without waiting for the editor to gain focus.</summary>
    internal static class AutoReimport
    {
        static Tracker tracker;
        static bool hdrp;

        public static bool IsRunning => tracker != null;

        [InitializeOnLoadMethod]
        public static void Start()
        {
            if (AssetDatabase.IsAssetImportWorkerProcess() || IsRunning)
                return;
            Guarded(() =>
            {
                ImportDependencies.RegisterPipeline(hdrp = VatShaders.IsHdrp);
                ImportDependencies.RegisterAtStart();
                tracker = new Tracker(Application.dataPath);
                EditorApplication.update += Poll;
                // The library's threads would outlive the scripts.
                AssemblyReloadEvents.beforeAssemblyReload += Stop;
                EditorApplication.quitting += Stop;
            });
        }

        public static void Stop()
        {
            EditorApplication.update -= Poll;
            AssemblyReloadEvents.beforeAssemblyReload -= Stop;
            EditorApplication.quitting -= Stop;
            tracker?.Dispose();
            tracker = null;
        }

        static void Poll()
        {
            // A refresh would stall Play, and compile any script that has been edited meanwhile.
            bool isBusy = EditorApplication.isCompiling || EditorApplication.isUpdating ||
                EditorApplication.isPlayingOrWillChangePlaymode;
            if (IsRunning && !isBusy)
                Guarded(TakeEvents);
        }

        static void TakeEvents()
        {
            bool refresh = hdrp != VatShaders.IsHdrp;
            if (refresh)
                ImportDependencies.RegisterPipeline(hdrp = !hdrp);
            for (var next = tracker.Poll(); next.kind != VatkitEventKind.None; next = tracker.Poll())
            {
                if (next.kind == VatkitEventKind.Changed)
                {
                    string fingerprint = JsonValue.Parse(next.json, next.asset)["fingerprint"].Text;
                    refresh |= ImportDependencies.RegisterInputs("Assets/" + next.asset, fingerprint);
                }
                else if (next.kind == VatkitEventKind.Failed || next.kind == VatkitEventKind.Notice)
                    Debug.LogWarning("vatkit: " + next.text);
                else if (next.kind == VatkitEventKind.Stopped)
                {
                    tracker.Join();
                    throw new VatkitException("the watcher has ended", "restart Unity");
                }
            }
            if (refresh)
                AssetDatabase.Refresh();
        }

        static void Guarded(Action work)
        {
            try
            {
                work();
            }
            catch (Exception error) when (VatkitException.IsExpected(error))
            {
                Stop();
                Debug.LogWarning("vatkit does not follow changes to caches: " + error.Message);
            }
        }
    }
}
