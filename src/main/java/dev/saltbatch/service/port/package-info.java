/** What the services need from the database. {@code store.jpa} provides it. */
@NullMarked
package dev.saltbatch.service.port;

import org.jspecify.annotations.NullMarked;
