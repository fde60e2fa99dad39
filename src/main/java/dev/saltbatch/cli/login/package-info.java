/** The commands that keep an address and a token for later ones. */
@NullMarked
package dev.saltbatch.cli.login;

import org.jspecify.annotations.NullMarked;
