"""C#, and the MSBuild files that divide it into projects."""
