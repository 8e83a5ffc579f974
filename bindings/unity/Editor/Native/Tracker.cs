using static Vatkit.Editor.Native.Library;
using static Vatkit.Editor.Native.NativeMethods;

namespace Vatkit.Editor.Native
{
    /// <summary>Reports the recipes below a folder whose inputs change. Disposing waits for its threads.</summary>
    internal sealed unsafe class Tracker : Handle<VatkitWatcher>
    {
        public Tracker(string folder) : base(Start(folder))
        {
        }

        static VatkitWatcher* Start(string folder)
        {
            Require();
            VatkitError* error;
            VatkitWatcher* watcher;
            fixed (byte* text = Utf8(folder))
            {
                var request = new VatkitWatchRequest
                {
                    struct_size = (uint)sizeof(VatkitWatchRequest),
                    folder = text,
                    track_only = 1,
                };
                Check(vatkit_watcher_new(&request, &watcher, &error), &error);
            }
            return watcher;
        }

        protected override void Free(VatkitWatcher* watcher) => vatkit_watcher_free(watcher);

        public (VatkitEventKind kind, string asset, string text, string json) Poll()
        {
            VatkitError* error;
            var next = new VatkitEvent { struct_size = (uint)sizeof(VatkitEvent) };
            Check(vatkit_watcher_poll(Pointer, &next, &error), &error);
            return (next.kind, Text(next.asset), Text(next.text), Text(next.json));
        }

        /// <summary>Throws the failure that ended it, if one did.</summary>
        public void Join()
        {
            VatkitError* error;
            Check(vatkit_watcher_join(Pointer, &error), &error);
        }
    }
}
