/** Encrypts what must not be readable in the database. */
@NullMarked
package dev.saltbatch.store.crypto;

import org.jspecify.annotations.NullMarked;
