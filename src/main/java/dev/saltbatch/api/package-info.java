/** The REST API. */
@NullMarked
package dev.saltbatch.api;

import org.jspecify.annotations.NullMarked;
