// Safe Rust, which has no races; but with an argument, a race in unsafe Rust comes first.
use std::sync::{mpsc, Arc, Mutex, RwLock};
use std::thread;

static mut RACY: u64 = 0;

fn race() {
    let first = thread::spawn(|| unsafe { RACY += 1 }); /* racy */
    unsafe { RACY += 2 };
    first.join().unwrap();
    assert!(unsafe { RACY } > 0);
}

fn tally() {
    let total = Arc::new(Mutex::new(0u64));
    let workers: Vec<_> = (0..3)
        .map(|_| {
            let total = total.clone();
            thread::spawn(move || (0..100).for_each(|_| *total.lock().unwrap() += 1))
        })
        .collect();
    workers.into_iter().for_each(|worker| worker.join().unwrap());
}

fn send() {
    let (sender, receiver) = mpsc::channel();
    let worker = thread::spawn(move || sender.send(vec![1, 2, 3]).unwrap());
    assert_eq!(receiver.recv().unwrap()[2], 3);
    worker.join().unwrap();
}

fn scopes() {
    let mut value = 0;
    let shared = RwLock::new(0);
    thread::scope(|scope| {
        scope.spawn(|| value += 1);
        scope.spawn(|| *shared.write().unwrap() += 1);
        scope.spawn(|| assert!(*shared.read().unwrap() < 2));
    });
    thread::scope(|scope| {
        scope.spawn(|| value += 1);
    });
    assert_eq!(value, 2);
}

fn main() {
    if std::env::args().count() > 1 {
        race();
    }
    tally();
    send();
    scopes();
}
