/** Reaches the hosts of a roster, through the ssh client of salt-api. */
@NullMarked
package dev.saltbatch.salt.ssh;

import org.jspecify.annotations.NullMarked;
