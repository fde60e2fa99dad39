package dev.saltbatch.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.Glob;
import dev.saltbatch.batch.spec.LabelMatcher;
import dev.saltbatch.lab.Caps;
import dev.saltbatch.lab.Fuzzer;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.UserPattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The three kinds of pattern that users give: matchers for alerts, RE2 and globs. */
class MatcherFuzzTest {
    private static final List<String> PIECES = List.of(
            "a b A . * + ? | ( ) ) (?i) (?i: (?si) (?-i) (?P<n> [ ] [^ - ! ^ $ {2} {9,99} {999} \\ \\Q \\E \\w \\W \\pL \\p{Cyrillic} \\P{Lu} [[:alpha:]] \\x{1c80} \\x{1C88} \\x{10FFFF} \\x00 ᲀ в 中 ß ${minion.id}"
                    .split(" ", -1));
    private static final List<String> VALUES = List.of("", "a", "ᲀвВ中ẞ", "ab".repeat(120));

    private final AtomicInteger accepted = new AtomicInteger();

    private static String pattern(Random random) {
        String few = Stream.generate(() -> Fuzzer.pick(PIECES, random))
                .limit(1 + random.nextInt(8))
                .collect(Collectors.joining());
        return (random.nextBoolean() ? "(?i)" : "")
                + (random.nextBoolean() ? "[" + few + "]" : few)
                        .repeat(random.nextInt(5) == 0 ? 1 + random.nextInt(30) : 1);
    }

    private boolean compiles(String pattern) {
        com.google.re2j.Pattern compiled;
        try {
            compiled = UserPattern.compile(pattern);
        } catch (IllegalArgumentException refused) {
            assertThat(refused.getMessage()).startsWith("it ");
            return false;
        }
        VALUES.forEach(compiled::matches);
        accepted.incrementAndGet();
        return true;
    }

    @Test
    void aPatternIsCompiledOrRefused() {
        Fuzzer.run(10_000, MatcherFuzzTest::pattern, this::compiles);

        assertThat(accepted).hasPositiveValue();
    }

    /** Which letters have cases depends on the JDK. */
    @Test
    void caseCanBeIgnoredForAllLettersButNine() {
        var refused = new ArrayList<Integer>();
        Caps.hold(() -> IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
                .filter(letter -> Character.toUpperCase(letter) != letter || Character.toLowerCase(letter) != letter)
                .filter(letter -> !compiles("(?i)" + Character.toString(letter)))
                .forEach(refused::add));

        assertThat(refused)
                .isEqualTo(IntStream.rangeClosed(0x1c80, 0x1c88).boxed().toList());
        assertThat(List.of("(?i)[a-zа-я]", "(?i)[\\x{4e00}-\\x{9fff}]", "(?i)a-中", "ᲀ"))
                .allMatch(this::compiles);
    }

    @Test
    void aRangeOverThoseLettersIsRefusedInAClassThatIsNeverClosed() {
        Caps.hold(() -> assertThat(List.of("(?i)[a-中", "(?i)中[^}-中$|-", "(?i)[]a-中", "(?i)[a-中\\"))
                .noneMatch(this::compiles));
    }

    @Test
    void aRepeatOfARepeatCountsAcrossWhatMatchesNothing() {
        assertThat(List.of("${9,99}(?si){9,99}", "${9,99}?(?i){9,99}", "${9,99}\\Q\\E{9,99}"))
                .noneMatch(this::compiles);
    }

    @Test
    void aMatcherIsReadBackAsItIsWrittenAndCheckedOrRefused() {
        Fuzzer.run(
                10_000,
                random -> Stream.generate(() -> new LabelMatcher(
                                "a", Fuzzer.pick(List.of("=", "!=", "=~", "!~"), random), pattern(random)))
                        .limit(1 + random.nextInt(2))
                        .toList(),
                matchers -> {
                    String written =
                            matchers.stream().map(Object::toString).collect(Collectors.joining(", ", "{", "}"));
                    assertThat(LabelMatcher.parse(written)).isEqualTo(matchers);
                    matchers.forEach(LabelMatcher::namesOneMinion);
                    try {
                        MatcherCheck.requireSound("matchers", matchers);
                        MatcherCheck.requireSatisfiable("matchers", matchers);
                        accepted.incrementAndGet();
                    } catch (BadRequest refused) {
                        assertThat(refused.getMessage()).hasSizeLessThan(700);
                    }
                });

        assertThat(accepted).hasPositiveValue();
    }

    @Test
    void anyTextIsAGlob() {
        Fuzzer.run(5000, MatcherFuzzTest::pattern, text -> {
            assertThat(VALUES)
                    .allMatch(value -> !new Glob(text).matcher(false).test(value)
                            || new Glob("*" + text + "*").matcher(true).test("x" + value + "y"));
            String plain = text.replace("[", "");
            assertThat(new Glob(plain).matcher(false)).accepts(plain);
        });
    }
}
