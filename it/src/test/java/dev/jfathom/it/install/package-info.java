/** Each way to get jfathom, tried as a user would. */
package dev.jfathom.it.install;
