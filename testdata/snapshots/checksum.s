# The source of 0.2.0-traits.json: as --64 -mx86-used-note=no, and then objsizediff snapshot.
	.text
	.globl checksum
	.type checksum, @function
checksum:
	push %rbx
	mov $7, %ebx
1:	movzbl (%rdi), %eax
	imul $31, %ebx, %ebx
	xor %eax, %ebx
	inc %rdi
	test %eax, %eax
	jnz 1b
	lea .Lformat(%rip), %rdi
	mov %ebx, %esi
	call report
	mov %ebx, %eax
	pop %rbx
	ret
	.size checksum, . - checksum

	.section .rodata
	.globl primes
	.type primes, @object
primes:	.byte 2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53
	.size primes, . - primes
.Lformat:
	.string "the sum is %d"
