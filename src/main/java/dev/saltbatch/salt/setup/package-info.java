/** Puts each master's ports together from its settings, and checks them for the doctor. */
@NullMarked
package dev.saltbatch.salt.setup;

import org.jspecify.annotations.NullMarked;
