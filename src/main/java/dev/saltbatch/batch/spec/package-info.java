/** What a request asks for, with every default filled in. */
@NullMarked
package dev.saltbatch.batch.spec;

import org.jspecify.annotations.NullMarked;
