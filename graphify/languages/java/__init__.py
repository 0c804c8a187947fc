"""Java. What it shares with the other languages of the JVM is in `languages.shared.jvm`.

Resolved: single, wildcard and static imports; Maven's and Gradle's module dependencies, then the
nearest source set, among classes of one full name; nested, inner, local and anonymous classes;
enums, records; overloads across the hierarchy; lambdas, method references, patterns, `var`;
Lombok's getters and setters.

Not resolved: other generated members, such as a builder's; `Stream.collect`; reflection. A wildcard
import of one of the project's packages has no edge of its own.
"""
