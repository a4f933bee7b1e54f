#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_
#endif
