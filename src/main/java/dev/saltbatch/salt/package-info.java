/** The salt-api client and the bus listener. Every Salt quirk, and every secret that Salt repeats, stops here. */
@NullMarked
package dev.saltbatch.salt;

import org.jspecify.annotations.NullMarked;
