/** The regular expressions that users give, in templates and in matchers. */
@NullMarked
package dev.saltbatch.pattern;

import org.jspecify.annotations.NullMarked;
