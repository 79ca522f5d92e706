// A worker, because the timers of a page in the background run only once a second.

setInterval(() => postMessage(null), 1000 / 30);
