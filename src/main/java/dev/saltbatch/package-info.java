/** The application's entry point and the data folder that its packages share. */
@NullMarked
package dev.saltbatch;

import org.jspecify.annotations.NullMarked;
