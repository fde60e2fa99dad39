/** Checks templates, and puts the values of their parameters into a request. */
@NullMarked
package dev.saltbatch.template;

import org.jspecify.annotations.NullMarked;
