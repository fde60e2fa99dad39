/** The client for the engine on the master. It speaks the calls of salt-api, so it builds on that client. */
@NullMarked
package dev.saltbatch.salt.engine;

import org.jspecify.annotations.NullMarked;
