"""The names that Kotlin gives every file and every value."""

_IMPLICIT = """
    Any Array ArrayDeque ArrayList BooleanArray ByteArray Char CharArray Collection Comparator
    DoubleArray FloatArray HashMap HashSet Int IntArray IntRange Iterator Lazy LinkedHashMap
    LinkedHashSet List LongArray Map MutableCollection MutableIterable MutableIterator MutableList
    MutableMap MutableSet NoSuchElementException Nothing Pair Regex Result Sequence Set Triple UByte
    UInt ULong UShort Unit Annotation AnnotationRetention AnnotationTarget JvmSynthetic Metadata
    NotImplementedError Function JvmMultifileClass JvmRecord MustBeDocumented Repeatable ShortArray
    DeprecationLevel DslMarker JvmField JvmInline JvmName JvmOverloads JvmStatic OptIn PublishedApi
    ReplaceWith RequiresOptIn Retention Suppress Synchronized Target Throws Transient Volatile
    TODO arrayListOf arrayOf arrayOfNulls assert buildList buildMap buildSet buildString byteArrayOf
    check checkNotNull compareBy emptyArray emptyList emptyMap emptySequence emptySet error
    generateSequence hashMapOf hashSetOf intArrayOf lazy linkedMapOf linkedSetOf listOf
    listOfNotNull mapOf maxOf minOf mutableListOf mutableMapOf mutableSetOf print println repeat
    require requireNotNull run runCatching sequence sequenceOf setOf sortedMapOf sortedSetOf
    synchronized with apply also let javaClass
"""

IMPLICIT_NAMES = frozenset(_IMPLICIT.split())
ANY_MEMBERS = frozenset({"let", "also", "apply", "run", "takeIf", "takeUnless", "to", "javaClass"})
