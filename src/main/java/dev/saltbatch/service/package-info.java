/** What callers do: submit, query, steer, retry and preview. Controllers use nothing below it. */
@NullMarked
package dev.saltbatch.service;

import org.jspecify.annotations.NullMarked;
