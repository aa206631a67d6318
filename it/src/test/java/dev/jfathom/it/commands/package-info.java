/** The command line, run as a user would run it. */
package dev.jfathom.it.commands;
