// Has threads wait for ever in code that the Kotlin compiler has inlined.
//
// Truth: the thread named X has a frame at the line whose comment is "at X", in this file or in
// Inlined.kt, and no frame at a line that its file does not have.

import java.util.concurrent.locks.LockSupport
import kotlin.concurrent.thread

inline fun parkHere() {
    while (true) LockSupport.park()
}

fun plain() {
    while (true) LockSupport.park() // at plain
}

fun sameFile() {
    parkHere() // at sameFile
}

fun otherFile() {
    parkElsewhere() // at otherFile
}

fun nested() {
    parkIndirectly() // at nested
}

fun library(words: Iterable<String>): List<String> {
    return words.map { it.trim() } // at library
}

fun lambda() {
    listOf(1).forEach {
        while (true) LockSupport.park() // at lambda
    }
}

fun lambdaInObject() {
    deferred {
        while (true) LockSupport.park() // at lambdaInObject
    }.run()
}

fun inlinedInObject() {
    parkingAfter {}.run()
}

fun main() {
    val waits = mapOf(
        "plain" to { plain() },
        "sameFile" to { sameFile() },
        "otherFile" to { otherFile() },
        "nested" to { nested() },
        "library" to { library(Endless()) },
        "lambda" to { lambda() },
        "lambdaInObject" to { lambdaInObject() },
        "inlinedInObject" to { inlinedInObject() },
    )
    for ((name, wait) in waits) thread(name = name) { wait() }
    println("ready")
}
