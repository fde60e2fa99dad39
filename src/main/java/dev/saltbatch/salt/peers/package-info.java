/** The peers of one master, made to look like one master to its owner. */
@NullMarked
package dev.saltbatch.salt.peers;

import org.jspecify.annotations.NullMarked;
