/** The client for salt-api, and the listener on its event stream. Salt's quirks stop here. */
@NullMarked
package dev.saltbatch.salt.api;

import org.jspecify.annotations.NullMarked;
