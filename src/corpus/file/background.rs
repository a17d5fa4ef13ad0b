//! Producers on threads of their own, so that decompressing and parsing overlap other work.

use std::io::{self, Read};
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::{self, JoinHandle};

use super::stream::{Stream, concatenate};

const ITEMS_AHEAD: usize = 4;
const CHUNK_BYTES: usize = 1 << 18;

/// Hands over an item, and returns whether more are wanted.
pub(crate) type Emit<'a, T> = &'a mut dyn FnMut(T) -> bool;

/// The items of a producer, and last its error if it fails. Dropping this stops the producer.
pub(crate) struct Background<T, E> {
    items: Receiver<T>,
    producer: Option<JoinHandle<Result<(), E>>>,
}

impl<T: Send + 'static, E: Send + 'static> Background<T, E> {
    pub fn spawn(produce: impl FnOnce(Emit<T>) -> Result<(), E> + Send + 'static) -> Self {
        let (sender, items) = sync_channel(ITEMS_AHEAD);
        let producer = thread::spawn(move || produce(&mut |item| sender.send(item).is_ok()));
        Self { items, producer: Some(producer) }
    }
}

impl<T, E> Iterator for Background<T, E> {
    type Item = Result<T, E>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Ok(item) = self.items.recv() {
            return Some(Ok(item));
        }
        // A producer's panic must not pass for the end of its input.
        let outcome = self.producer.take()?.join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).err().map(Err)
    }
}

/// Copies a reader into a [`pipe`].
pub(super) type Pump<'a> = &'a mut dyn FnMut(&mut dyn Read) -> io::Result<()>;

/// The bytes of the reader that `open` passes to its argument, read ahead on another thread.
pub(super) fn pipe(open: impl FnOnce(Pump) -> io::Result<()> + Send + 'static) -> Stream<'static> {
    let chunks = Background::spawn(|emit| {
        open(&mut |reader| loop {
            let mut chunk = Vec::with_capacity(CHUNK_BYTES);
            if reader.take(CHUNK_BYTES as u64).read_to_end(&mut chunk)? == 0 || !emit(chunk) {
                return Ok(());
            }
        })
    });
    Box::new(concatenate(chunks))
}
