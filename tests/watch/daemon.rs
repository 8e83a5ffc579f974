//! A running `vatkit watch`, and the events it prints.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crate::project::*;

/// Far beyond any honest wait: it turns a hang into a failure that shows the events so far.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Daemon {
    pub child: Child,
    lines: Receiver<String>,
    seen: Vec<Value>,
}

impl Daemon {
    pub fn start(mut command: Command) -> Self {
        let mut child = command.arg("--json").stdin(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines, seen: Vec::new() }
    }

    /// Watches `in`, and returns once the first build is over.
    #[track_caller]
    pub fn at_rest(sandbox: &Sandbox) -> Self {
        let mut daemon = Self::start(sandbox.command(WATCH));
        daemon.next("idle");
        daemon
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let Ok(line) = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) else {
                let brief = |event: &Value| format!("{:.300}\n", event.to_string());
                panic!("no {what} after:\n{}", self.seen.iter().map(brief).collect::<String>());
            };
            let event: Value = serde_json::from_str(&line).unwrap_or_else(|error| panic!("{error}: {line}"));
            self.seen.push(event.clone());
            if wanted(&event) {
                return event;
            }
        }
    }

    #[track_caller]
    pub fn next(&mut self, kind: &str) -> Value {
        self.until(kind, |event| event["event"] == kind)
    }

    #[track_caller]
    pub fn next_of(&mut self, kind: &str, asset: &str) -> Value {
        self.until(&format!("{kind} for {asset}"), |event| event["event"] == kind && event["asset"] == asset)
    }

    /// Waits for the asset's next bake and the rest that follows, and gives the number of frames.
    #[track_caller]
    pub fn baked(&mut self, asset: &str) -> u64 {
        let finished = self.next_of("finished", asset);
        self.next("idle");
        finished["manifest"]["frame_count"].as_u64().unwrap()
    }

    /// Has an unrelated cache baked. Whatever earlier changes were going to cause has happened by then.
    #[track_caller]
    pub fn catch_up(&mut self, sandbox: &Sandbox) {
        let name = format!("probe{}.abc", self.seen.len());
        sandbox.write(&format!("in/{name}"), cache(2));
        self.baked(&name);
    }

    /// Among the events read so far.
    pub fn count(&self, kind: &str, asset: &str) -> usize {
        self.seen.iter().filter(|event| event["event"] == kind && event["asset"] == asset).count()
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        finish(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.child.id())])).exits(0);
    }

    #[track_caller]
    pub fn exit_status(&mut self) -> Option<i32> {
        wait_until("the watcher ends", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().code()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
