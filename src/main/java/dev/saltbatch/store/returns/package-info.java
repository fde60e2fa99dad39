/** The stored form of returns: without secret parameters, compressed and encrypted. */
@NullMarked
package dev.saltbatch.store.returns;

import org.jspecify.annotations.NullMarked;
