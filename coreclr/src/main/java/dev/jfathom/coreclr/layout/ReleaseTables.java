package dev.jfathom.coreclr.layout;

import dev.jfathom.core.memory.MemoryReader;
import java.util.HashMap;
import java.util.Map;

/**
 * The layouts of releases 8, 9 and 10 on x86-64, under the contract descriptor's names. Release 8
 * has no descriptor, nor has a single-file app of any of them. That of 9 does not lead from a pc to
 * its method, and that of 10 lacks lines, tiers and locks. Where a descriptor has a value, it wins.
 *
 * <p>A value after {@code @} is an index into {@code g_dacTable}, which has the addresses of the
 * runtime's globals (inc/dacvars.h).
 */
final class ReleaseTables {
  static final String GLOBALS_SYMBOL = "g_dacTable";

  private static final String IN_8_9_AND_10 =
      """
      - ExecutionManagerCodeRangeMapAddress=@0 StubCodeBlockLast=15
      - MethodDescTokenRemainderBitCount=12 MethodDescAlignment=8
      RangeSectionFragment Next=0 RangeBegin=8 RangeEndOpen=16 RangeSection=24
      RangeSection RangeBegin=0 RangeEndOpen=8 Flags=16 R2RModule=32 HeapList=40
      CodeHeapListNode MapBase=32 HeaderMap=40
      RealCodeHeader DebugInfo=0 MethodDesc=24 NumUnwindInfos=32 UnwindInfos=36
      ReadyToRunInfo ReadyToRunHeader=16 CompositeInfo=40 RuntimeFunctions=80
      ReadyToRunInfo NumRuntimeFunctions=88 HotColdMap=96 NumHotColdMap=104
      HashMap Buckets=16
      Bucket !=64 Keys=0 Values=32
      MethodDescVersioningState NativeCodeVersionNode=16
      NativeCodeVersionNode NativeCode=0 Next=24 OptimizationTier=36
      MethodDesc Flags3AndTokenRemainder=0 ChunkIndex=2 Flags=6
      MethodDescChunk !=24 MethodTable=0 FlagsAndTokenRange=18
      MethodTable MTFlags=0 MTFlags2=8 Module=24 EEClassOrCanonMT=40
      EEClass FieldDescList=24
      FieldDesc !=16 MTOfEnclosingClass=0 DWord1=8 DWord2=12
      String m_StringLength=8 m_FirstChar=12
      SyncTableEntry !=16 SyncBlock=0 Object=8
      AwareLock HoldingOSThreadId=16 SyncIndex=28
      """;

  private static final String IN_8 =
      """
      - ThreadStore=@16 AppDomain=@21 ObjectMethodTable=@40 StringMethodTable=@43
      - SyncTableEntries=@79
      contracts ExecutionManager=1
      AppDomain VersioningStates=2520
      Module PEAssembly=272 ReadyToRunInfo=1152 DynamicMetadataBuffer=1688
      PEAssembly PEImage=8
      PEImage LoadedImageLayout=120
      PEImageLayout Base=8
      SBuffer Data=16
      ReadyToRunInfo EntryPointToMethodDescMap=432
      MethodTable Token=10 NumVirtuals=12 PerInstInfo=48
      DynamicMethodDesc MethodName=24
      ThreadStore FirstThreadLink=160
      Thread State=8 LinkNext=232 OSId=424 GCHandle=432 FirstBlockingItem=1192
      BlockingItem Object=0 Kind=16
      """;

  private static final String IN_9_AND_10 =
      """
      MethodDesc CodeData=8
      MethodDescCodeData VersioningState=0
      DynamicMethodDesc MethodName=32
      DynamicMetadata Data=4
      Thread State=0 LinkNext=112 OSId=296 GCHandle=304
      ThreadLocalData FirstBlockingItem=40
      BlockingItem Object=0 Kind=8
      """;

  private static final String IN_9 =
      """
      - ThreadStore=@16 ObjectMethodTable=@43 StringMethodTable=@46 SyncTableEntries=@82
      contracts ExecutionManager=1
      Module Base=288 ReadyToRunInfo=984 DynamicMetadata=1120
      ReadyToRunInfo EntryPointToMethodDescMap=432
      ThreadStore FirstThreadLink=160
      Thread ThreadLocalDataPtr=928
      """;

  private static final String IN_10 =
      """
      - ThreadStore=@15 ObjectMethodTable=@42 StringMethodTable=@45 SyncTableEntries=@77
      contracts ExecutionManager=2
      Module Base=224 ReadyToRunInfo=704 DynamicMetadata=840
      ReadyToRunInfo EntryPointToMethodDescMap=360
      ThreadStore FirstThreadLink=88
      Thread ThreadLocalDataPtr=568
      """;

  private ReleaseTables() {}

  /** The values of a release by their names, with the globals looked up in the process. */
  static Map<String, Long> of(int release, MemoryReader memory, long globals) {
    String table =
        switch (release) {
          case 8 -> IN_8_9_AND_10 + IN_8;
          case 9 -> IN_8_9_AND_10 + IN_9_AND_10 + IN_9;
          case 10 -> IN_8_9_AND_10 + IN_9_AND_10 + IN_10;
          default -> "";
        };
    Map<String, Long> values = new HashMap<>();
    for (String line : table.lines().toList()) {
      String[] words = line.split("[ =]", -1);
      String prefix = words[0].equals("-") ? "" : words[0] + ".";
      for (int i = 1; i < words.length; i += 2) {
        String value = words[i + 1];
        values.put(
            prefix + words[i],
            value.startsWith("@")
                ? memory.word(globals + Long.parseLong(value.substring(1)) * Long.BYTES)
                : Long.parseLong(value));
      }
    }
    return values;
  }
}
