//! Paints the next set of layers while the last is in use.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use super::Heat;
use super::brush::Brush;
use super::emitter::Emitter;
use crate::grid::Grid;

/// The refreshed layers, and the emitters that they are painted from.
#[derive(Debug, Default)]
pub struct Canvas {
    pub layers: [Grid<i32, 32>; Heat::REFRESHED],
    pub emitters: Vec<Emitter>,
    /// How many of them are painted.
    done: usize,
}

impl Canvas {
    pub fn new(brush: &Brush) -> Self {
        Self {
            layers: std::array::from_fn(|_| brush.blank_layer()),
            ..Self::default()
        }
    }

    /// Paints up to `count` more emitters.
    pub fn paint(&mut self, brush: &Brush, count: usize) {
        if self.done == 0 {
            for layer in &mut self.layers {
                layer.cells_mut().fill(0);
            }
        }
        for emitter in self.emitters[self.done..].iter().take(count) {
            brush.paint(emitter, &mut self.layers[emitter.heat as usize]);
            self.done += 1;
        }
    }
}

/// Holds the canvas that is being painted. What comes out does not depend on who painted it.
#[derive(Debug)]
pub enum Refresher {
    /// Paints a share in each frame.
    Inline(Box<Canvas>),
    /// The thread ends when this is dropped.
    Thread {
        blank: SyncSender<Canvas>,
        painted: Receiver<Canvas>,
    },
}

const WORKER_DIED: &str = "the influence thread panicked";

impl Refresher {
    pub fn new(brush: &Arc<Brush>, on_thread: bool) -> Self {
        if on_thread {
            match Self::spawn(Arc::clone(brush)) {
                Ok(refresher) => return refresher,
                Err(error) => log::warn!("influence is refreshed without a thread: {error}"),
            }
        }
        Self::Inline(Box::default())
    }

    fn spawn(brush: Arc<Brush>) -> std::io::Result<Self> {
        let (blank, inbox) = sync_channel::<Canvas>(1);
        let (outbox, painted) = sync_channel(1);
        thread::Builder::new()
            .name("influence".into())
            .spawn(move || {
                for mut canvas in inbox {
                    canvas.paint(&brush, usize::MAX);
                    if outbox.send(canvas).is_err() {
                        break;
                    }
                }
            })?;
        Ok(Self::Thread { blank, painted })
    }

    /// Begins to paint the canvas's emitters.
    pub fn start(&mut self, mut canvas: Canvas) {
        canvas.done = 0;
        match self {
            Self::Inline(held) => **held = canvas,
            Self::Thread { blank, .. } => blank.send(canvas).expect(WORKER_DIED),
        }
    }

    /// Paints `count` more emitters, unless the thread is doing so.
    pub fn advance(&mut self, brush: &Brush, count: usize) {
        if let Self::Inline(canvas) = self {
            canvas.paint(brush, count);
        }
    }

    /// Waits for the canvas that `start` was given.
    pub fn finish(&mut self, brush: &Brush) -> Canvas {
        match self {
            Self::Inline(canvas) => {
                canvas.paint(brush, usize::MAX);
                std::mem::take(canvas)
            }
            Self::Thread { painted, .. } => painted.recv().expect(WORKER_DIED),
        }
    }
}
