// The inline functions that Callers.kt calls.

import java.util.concurrent.locks.LockSupport

class Endless : Iterable<String> {
    override fun iterator(): Iterator<String> {
        while (true) LockSupport.park()
    }
}

inline fun parkElsewhere() {
    while (true) LockSupport.park()
}

inline fun parkIndirectly() {
    parkElsewhere()
}

/** The compiler copies this object's class for each caller, with the caller's lambda in it. */
inline fun deferred(crossinline body: () -> Unit) = object : Runnable {
    override fun run() {
        body()
    }
}

inline fun parkingAfter(crossinline body: () -> Unit) = object : Runnable {
    override fun run() {
        body()
        parkElsewhere() // at inlinedInObject
    }
}
