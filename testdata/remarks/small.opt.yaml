--- !Passed
Pass:            inline
Name:            Inlined
DebugLoc:        { File: small.c, Line: 14, Column: 13 }
Function:        framed
Args:
  - String:          ''''
  - Callee:          leaf
    DebugLoc:        { File: small.c, Line: 7, Column: 0 }
  - String:          ''' inlined into '''
  - Caller:          framed
    DebugLoc:        { File: small.c, Line: 12, Column: 0 }
  - String:          ''''
  - String:          ' with '
  - String:          '(cost='
  - Cost:            '-30'
  - String:          ', threshold='
  - Threshold:       '337'
  - String:          ')'
  - String:          ' at callsite '
  - String:          framed
  - String:          ':'
  - Line:            '3'
  - String:          ':'
  - Column:          '13'
  - String:          ';'
...
--- !Analysis
Pass:            prologepilog
Name:            StackSize
DebugLoc:        { File: small.c, Line: 7, Column: 0 }
Function:        leaf
Args:
  - NumStackBytes:   '0'
  - String:          ' stack bytes in function '''
  - Function:        leaf
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
Function:        leaf
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ''
  - String:          ': '
  - INST_:           '2'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: small.c, Line: 7, Column: 0 }
Function:        leaf
Args:
  - NumInstructions: '2'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            prologepilog
Name:            StackSize
DebugLoc:        { File: small.c, Line: 12, Column: 0 }
Function:        framed
Args:
  - NumStackBytes:   '88'
  - String:          ' stack bytes in function '''
  - Function:        framed
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
Function:        framed
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ''
  - String:          ': '
  - INST_:           '7'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: small.c, Line: 12, Column: 0 }
Function:        framed
Args:
  - NumInstructions: '7'
  - String:          ' instructions in function'
...
