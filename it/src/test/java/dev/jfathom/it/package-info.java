/** Checks of the whole project. The packages below run jfathom on real processes and files. */
package dev.jfathom.it;
